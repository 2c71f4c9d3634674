pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

interface Payer {
    function pay() external;
}

contract Vault {
    Token token;
    mapping(address => uint256) credit;

    function byCallback() external {
        uint256 before = address(this).balance;
        Payer(msg.sender).pay(); // want high "counted twice"
        credit[msg.sender] += address(this).balance - before;
    }

    function byTransfer(uint256 amount) external {
        uint256 before = token.balanceOf(address(this));
        require(token.transferFrom(msg.sender, address(this), amount)); // want low "transfer hooks"
        credit[msg.sender] += token.balanceOf(address(this)) - before;
    }

    function byAmount(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        credit[msg.sender] += amount;
    }

    function split(address first, address second) external {
        (bool ok, ) = first.call{value: address(this).balance / 2}(""); // want medium "shares of the balance"
        (ok, ) = second.call{value: address(this).balance / 2}("");
    }

    function splitEvenly(address first, address second) external {
        uint256 half = address(this).balance / 2;
        (bool ok, ) = first.call{value: half}("");
        (ok, ) = second.call{value: half}("");
    }
}
