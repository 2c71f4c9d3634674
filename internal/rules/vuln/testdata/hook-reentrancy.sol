pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

contract Farm {
    Token token;
    Token emission;
    address keeper = msg.sender;
    mapping(address => uint256) accrued;
    mapping(address => uint256) earned;
    mapping(uint256 => uint256) updatedAt;
    mapping(address => uint256) granted;
    uint256 total;

    function claim() external {
        require(token.transfer(msg.sender, earned[msg.sender])); // want low "the token notifies"
        earned[msg.sender] = 0;
    }

    function claimHalf() external { // one finding stands for both
        require(token.transfer(msg.sender, earned[msg.sender] / 2));
        earned[msg.sender] = 0;
    }

    function push(address account) external {
        require(msg.sender == keeper);
        require(token.transfer(account, granted[account])); // want low "pays an account before"
        granted[account] = 0;
    }

    function deposit(uint256 amount) external {
        require(total + amount < 1e24);
        require(token.transferFrom(msg.sender, address(this), amount));
        total += amount;
    }

    function accrue(uint256 pool) external {
        emission.mint(keeper, block.number - updatedAt[pool]);
        updatedAt[pool] = block.number;
    }

    // Only a project's own token lets it mint, so its hooks, if any, are known.
    function harvest() external {
        require(emission.transfer(msg.sender, accrued[msg.sender])); // want info
        accrued[msg.sender] = 0;
    }
}

contract Base {
    mapping(address => uint256) held;
    constructor(string memory name) {}
    function transfer(address to, uint256 amount) public returns (bool) {
        move(to, amount);
        return true;
    }
    function move(address to, uint256 amount) internal virtual {
        held[msg.sender] -= amount;
        held[to] += amount;
    }
}

contract Plain is Base("Plain") {}

contract Notifying is Base("Notifying") {
    function move(address to, uint256 amount) internal override {
        super.move(to, amount);
        Token(to).mint(msg.sender, amount);
    }
}

contract OwnTokens {
    Plain plain;
    Notifying notifying;
    Base any;
    mapping(address => uint256) first;
    mapping(address => uint256) second;
    mapping(address => uint256) third;

    function claimPlain() external {
        plain.transfer(msg.sender, first[msg.sender]);
        first[msg.sender] = 0;
    }

    function claimNotifying() external {
        notifying.transfer(msg.sender, second[msg.sender]); // want low
        second[msg.sender] = 0;
    }

    function claimAny() external {
        any.transfer(msg.sender, third[msg.sender]); // want low
        third[msg.sender] = 0;
    }
}

interface Pool { function sync() external; }

contract Harmless {
    Token token;
    Pool pool;
    address keeper = msg.sender;
    mapping(address => uint256) due;
    mapping(address => uint256) paid;
    mapping(address => uint256) paidAt;
    mapping(address => bool) synced;
    uint256 openedAt;

    function bookedFirst(address account) external {
        require(msg.sender == keeper && paidAt[account] < block.timestamp);
        uint256 amount = due[account] - paid[account];
        paid[account] += amount;
        token.transfer(account, amount);
        paidAt[account] = block.timestamp;
    }

    function payIn(uint256 amount) external {
        require(openedAt < block.number);
        token.transferFrom(msg.sender, address(this), amount);
        openedAt = block.number;
    }

    function payKeeper() external {
        token.transfer(keeper, due[msg.sender]);
        due[msg.sender] = 0;
    }

    function refresh() external {
        require(!synced[msg.sender]);
        pool.sync();
        synced[msg.sender] = true;
    }
}
