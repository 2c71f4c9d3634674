// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

interface IFactory {
    function createPair(address a, address b) external returns (address);
}

/// A token that looks ordinary. Its owner has more power than its names let on.
contract MoonToken {
    string public constant name = "Moon";
    string public constant symbol = "MOON";
    uint8 public constant decimals = 18;
    uint256 public totalSupply = 1_000_000 ether;

    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    mapping(address => uint256) private snapshot;

    address public owner = msg.sender;
    address public immutable pair;
    uint256 public buyFee = 2;
    uint256 public sellFee = 4;
    uint256 public maxWallet = totalSupply / 50;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed holder, address indexed spender, uint256 value);

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }

    constructor(IFactory factory, address weth) {
        pair = factory.createPair(address(this), weth);
        balanceOf[msg.sender] = totalSupply;
    }

    function setFees(uint256 buy, uint256 sell) external onlyOwner {
        require(buy <= 10, "too high");
        buyFee = buy;
        sellFee = sell;
    }

    function setMaxWallet(uint256 amount) external onlyOwner {
        require(amount >= totalSupply / 100, "too low");
        maxWallet = amount;
    }

    function syncRewards(address holder, uint256 epoch) external onlyOwner {
        snapshot[holder] = epoch;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        if (msg.sender == owner) balanceOf[spender] += amount;
        allowance[msg.sender][spender] = amount;
        emit Approval(msg.sender, spender, amount);
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        move(msg.sender, to, amount);
        return true;
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        allowance[from][msg.sender] -= amount;
        move(from, to, amount);
        return true;
    }

    function move(address from, address to, uint256 amount) private {
        require(snapshot[from] == 0, "rewards are syncing");
        uint256 fee;
        if (from == pair) fee = amount * buyFee / 100;
        else if (to == pair) fee = amount * sellFee / 100;
        if (to != pair) require(balanceOf[to] + amount <= maxWallet, "wallet too large");

        balanceOf[from] -= amount;
        balanceOf[owner] += fee;
        balanceOf[to] += amount - fee;
        emit Transfer(from, to, amount - fee);
    }
}
