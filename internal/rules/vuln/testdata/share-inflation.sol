pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

contract Bar {
    Token asset;
    uint256 supply;
    mapping(address => uint256) shares;

    function enter(uint256 amount) external {
        uint256 minted = amount;
        if (supply > 0) minted = amount * supply / asset.balanceOf(address(this)); // want medium
        supply += minted;
        shares[msg.sender] += minted;
    }

    function enterAtLeast(uint256 amount, uint256 least) external {
        uint256 minted = supply == 0 ? amount : amount * supply / asset.balanceOf(address(this));
        require(minted >= least);
        supply += minted;
        shares[msg.sender] += minted;
    }
}

contract DeadShares {
    Token asset;
    uint256 supply;
    mapping(address => uint256) shares;

    function enter(uint256 amount) external {
        uint256 minted = supply == 0 ? amount - 1000 : amount * supply / asset.balanceOf(address(this));
        if (supply == 0) supply += 1000;
        supply += minted;
        shares[msg.sender] += minted;
    }
}
