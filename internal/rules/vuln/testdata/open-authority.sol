pragma solidity ^0.8.20;

contract OpenSetOwner {
    address boss = msg.sender;
    uint fee;
    modifier onlyBoss() { require(msg.sender == boss); _; }
    function setOwner(address next) external { boss = next; } // want high "become boss, which opens setFee()"
    function setFee(uint next) external onlyBoss { fee = next; }
}

// The sender comes from a function and a local, and the write from a helper.
contract CheckedThroughHelpers {
    address boss = msg.sender;
    function who() internal view returns (address) { return msg.sender; }
    function check() internal view { address caller = who(); if (caller != boss) revert(); }
    function install(address next) internal { boss = next; }
    function setOwner(address next) external { check(); install(next); }
}

contract EmptyModifier {
    address boss = msg.sender;
    modifier onlyOwner() { _; }
    function setOwner(address next) external onlyOwner { boss = next; } // want high
    function close() external { require(msg.sender == boss); selfdestruct(payable(boss)); }
}

contract TwoStep {
    address boss = msg.sender;
    address heir;
    function offer(address next) external { require(msg.sender == boss); heir = next; }
    function accept() external { require(msg.sender == heir); boss = msg.sender; }
}

// Only the way onto the list is reported, not all that lies behind it.
contract OpenList {
    mapping(address => bool) minters;
    uint supply;
    function enlist(address account) external { minters[account] = true; } // want high "join minters"
    function invite(address account) external { require(minters[msg.sender]); minters[account] = true; }
    function mint(uint amount) external { require(minters[msg.sender]); supply += amount; }
}

contract Register {
    mapping(address => bool) known;
    uint posts;
    function join() external { known[msg.sender] = true; }
    function post() external { require(known[msg.sender]); posts++; }
}

contract Roles {
    mapping(bytes32 => mapping(address => bool)) holds;
    uint supply;
    constructor() { holds["minter"][msg.sender] = true; }
    function optOut() external { holds["quiet"][msg.sender] = true; }
    function promote() external { holds["minter"][msg.sender] = true; } // want high
    function mint(uint amount) external { require(holds["minter"][msg.sender]); supply += amount; }
}

contract Projects {
    uint count;
    mapping(uint => mapping(address => bool)) owners;
    mapping(uint => string) titles;
    function create() external { owners[count++][msg.sender] = true; }
    function share(uint id, address other) external { require(owners[id][msg.sender]); owners[id][other] = true; }
    function rename(uint id, string calldata title) external { require(owners[id][msg.sender]); titles[id] = title; }
}

contract Throne {
    address king;
    uint price;
    string motto;
    function claim() external payable { require(msg.value > price); king = msg.sender; price = msg.value; }
    function decree(string calldata next) external { require(msg.sender == king); motto = next; }
}

contract InitializerThatForgetsItsFlag {
    address boss;
    bool done;
    uint fee;
    function init() external { require(!done); boss = msg.sender; } // want high
    function setFee(uint next) external { require(msg.sender == boss); fee = next; }
}

contract Relayed {
    address boss = msg.sender;
    address immutable relay = address(7);
    function sender() internal view returns (address account) {
        if (msg.sender != relay) return msg.sender;
        assembly { account := shr(96, calldataload(sub(calldatasize(), 20))) }
    }
    function setOwner(address next) external { require(sender() == boss); boss = next; }
}

// A role that anyone may take opens only the functions that demand that role.
contract Members {
    mapping(bytes32 => mapping(address => bool)) holds;
    mapping(address => string) profiles;
    bytes32 guest = keccak256("guest");
    uint fee;
    constructor() { holds["admin"][msg.sender] = true; }
    function join() external { holds["member"][msg.sender] = true; }
    function visit() external { holds[guest][msg.sender] = true; }
    function invite(address friend) external { holds["invited"][friend] = true; }
    function apply_() external { holds["clerk"][msg.sender] = true; } // want high "which opens setFee()"
    function describe(string calldata text) external { require(holds["member"][msg.sender]); profiles[msg.sender] = text; }
    function setFee(uint next) external { require(holds["clerk"][msg.sender]); fee = next; }
    function close() external { require(holds["admin"][msg.sender]); selfdestruct(payable(msg.sender)); }
}

contract RolesByAccount {
    enum Role { None, Player, Admin }
    mapping(address => mapping(Role => bool)) holds;
    constructor() { holds[msg.sender][Role.Admin] = true; }
    function join() external { holds[msg.sender][Role.Player] = true; }
    function promote() external { holds[msg.sender][Role.Admin] = true; } // want high "which opens close()"
    function close() external { require(holds[msg.sender][Role.Admin]); selfdestruct(payable(msg.sender)); }
}
