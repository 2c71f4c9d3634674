pragma solidity ^0.8.20;

interface IERC20 { function transferFrom(address, address, uint) external returns (bool); }

contract Zap {
    struct Step { address target; bytes data; }
    address boss = msg.sender;
    address pool;
    mapping(address => bool) listed;
    function list(address target) external { require(msg.sender == boss); listed[target] = true; pool = target; }
    function deposit(IERC20 token, uint amount) external { token.transferFrom(msg.sender, address(this), amount); }

    function any(address target, bytes calldata data) external { send(target, data); } // want high "what users have approved"
    function toPool(bytes calldata data) external { send(pool, data); } // want medium "call pool"
    function checkedFirst(Step[] calldata steps) external {
        for (uint i; i < steps.length; i++) require(listed[steps[i].target]);
        for (uint i; i < steps.length; i++) send(steps[i].target, steps[i].data);
    }
    function notify(address target, bytes calldata data) external { send(target, abi.encodeWithSignature("notified(bytes)", data)); }
    function send(address target, bytes memory data) private { (bool ok, ) = target.call(data); require(ok); }
}

contract HoldsNothing {
    function batch(address target, bytes calldata data) external { (bool ok, ) = target.call(data); require(ok); }
}
