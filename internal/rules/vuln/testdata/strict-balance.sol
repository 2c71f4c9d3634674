pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

contract Books {
    Token token;
    uint256 deposits;

    function withdraw() external {
        require(address(this).balance == deposits); // want medium
        payable(msg.sender).transfer(1);
    }

    function settle() external {
        if (token.balanceOf(address(this)) == 1000) token.transfer(msg.sender, 1000); // want medium
    }

    function skipIfEmpty() external {
        if (address(this).balance == 0) return;
        payable(msg.sender).transfer(1);
    }

    function repaid() external {
        uint256 before = token.balanceOf(address(this));
        token.transferFrom(msg.sender, address(this), 5);
        require(token.balanceOf(address(this)) == before + 5);
    }
}

contract Forwarder {
    function flush() external {
        payable(msg.sender).transfer(address(this).balance);
        assert(address(this).balance == 0);
    }
}
