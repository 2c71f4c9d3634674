// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

abstract contract Coin {
    event Transfer(address indexed from, address indexed to, uint256 amount);
    event Approval(address indexed holder, address indexed spender, uint256 amount);

    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    function transfer(address to, uint256 amount) external returns (bool) {
        move(msg.sender, to, amount);
        return true;
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        allowance[from][msg.sender] -= amount;
        move(from, to, amount);
        return true;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] = amount;
        emit Approval(msg.sender, spender, amount);
        return true;
    }

    function move(address from, address to, uint256 amount) internal virtual {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
    }

    function issue(address to, uint256 amount) internal {
        totalSupply += amount;
        balanceOf[to] += amount;
        emit Transfer(address(0), to, amount);
    }
}

contract Plain is Coin {
    constructor() {
        issue(msg.sender, 1e24);
    }
}

// Its owner can mint, set any tax and stop trading. The three settings share a slot.
contract Taxed is Coin {
    address public owner;
    uint8 public tax;
    bool public open;

    modifier onlyOwner() {
        require(msg.sender == owner);
        _;
    }

    constructor() {
        start(msg.sender);
    }

    function start(address first) internal {
        owner = first;
        tax = 2;
        open = true;
        issue(first, 1e24);
    }

    function renounceOwnership() external onlyOwner {
        owner = address(0);
    }

    function setTax(uint8 percent) external onlyOwner {
        require(percent <= 100);
        tax = percent;
    }

    function setOpen(bool value) external onlyOwner {
        open = value;
    }

    function mint(uint256 amount) external onlyOwner {
        issue(msg.sender, amount);
    }

    function move(address from, address to, uint256 amount) internal override {
        require(open);
        uint256 share = (amount * tax) / 100;
        super.move(from, address(this), share);
        super.move(from, to, amount - share);
    }
}

// A second account can take the ownership back after it is renounced.
contract Reclaimable is Taxed {
    address private keeper = msg.sender;

    function sync() external {
        require(msg.sender == keeper);
        owner = keeper;
    }
}

// Taxed, for use behind a proxy.
contract Logic is Taxed {
    function initialize(address first) external {
        require(totalSupply == 0);
        start(first);
    }
}
