pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

contract Farm {
    Token token;
    address keeper = msg.sender;
    mapping(address => uint256) earned;
    mapping(uint256 => uint256) updatedAt;
    uint256 total;

    function claim() external {
        require(token.transfer(msg.sender, earned[msg.sender])); // want low "the token notifies"
        earned[msg.sender] = 0;
    }

    function push(address account) external {
        require(msg.sender == keeper);
        require(token.transfer(account, earned[account])); // want low "pays an account before"
        earned[account] = 0;
    }

    function deposit(uint256 amount) external {
        require(total + amount < 1e24);
        require(token.transferFrom(msg.sender, address(this), amount));
        total += amount;
    }

    function accrue(uint256 pool) external {
        token.mint(keeper, block.number - updatedAt[pool]);
        updatedAt[pool] = block.number;
    }
}
