pragma solidity ^0.8.20;

interface Factory { function createPair(address a, address b) external returns (address); }

abstract contract Base {
    address public boss = msg.sender;
    address public pool = Factory(msg.sender).createPair(address(this), address(1));
    uint256 public totalSupply = 1e24;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    constructor() { balanceOf[msg.sender] = totalSupply; }

    modifier inner() { require(msg.sender == boss); _; }

    function quit() external inner { boss = address(0); }
    function approve(address spender, uint256 amount) public virtual { allowance[msg.sender][spender] = amount; }
    function transfer(address to, uint256 amount) external { move(msg.sender, to, amount); }
    function transferFrom(address from, address to, uint256 amount) public virtual {
        allowance[from][msg.sender] -= amount;
        move(from, to, amount);
    }
    function move(address from, address to, uint256 amount) internal virtual {
        uint256 fee = check(from, to, amount);
        balanceOf[from] -= amount;
        balanceOf[to] += amount - fee;
    }
    function check(address from, address to, uint256 amount) internal virtual returns (uint256 fee) {}
}
