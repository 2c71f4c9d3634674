pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

contract Shop {
    address owner = msg.sender;
    Token coin;
    uint256 price;
    uint256 fee;

    function setPrice(uint256 next) external { require(msg.sender == owner); price = next; }
    function setFee(uint256 next) external { require(msg.sender == owner && next < 100); fee = next; }

    function buy(uint256 count) external { coin.transferFrom(msg.sender, owner, count * price); } // want low "setPrice()"

    function buyAtMost(uint256 count, uint256 most) external {
        require(price <= most);
        coin.transferFrom(msg.sender, owner, count * price);
    }

    function payCappedFee(uint256 count) external { coin.transferFrom(msg.sender, owner, count * fee); }
}
