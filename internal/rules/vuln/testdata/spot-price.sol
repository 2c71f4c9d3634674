pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

interface Pair {
    function getReserves() external view returns (uint112, uint112, uint32);
    function swap(uint256 out0, uint256 out1, address to, bytes calldata data) external;
}

contract Desk {
    Pair pair;
    Token token;

    function buy() external payable {
        (uint256 tokens, uint256 coins, ) = pair.getReserves(); // want high
        token.transfer(msg.sender, msg.value * tokens / coins);
    }

    function buyInPerson() external payable {
        require(msg.sender == tx.origin);
        (uint256 tokens, uint256 coins, ) = pair.getReserves(); // want medium
        token.transfer(msg.sender, msg.value * tokens / coins);
    }

    function trade(uint256 out) external {
        (uint256 tokens, uint256 coins, ) = pair.getReserves();
        token.transferFrom(msg.sender, address(pair), out * tokens / (coins - out));
        pair.swap(0, out, msg.sender, "");
    }

    function show() external view returns (uint256) {
        (uint256 tokens, uint256 coins, ) = pair.getReserves();
        return tokens / coins;
    }
}
