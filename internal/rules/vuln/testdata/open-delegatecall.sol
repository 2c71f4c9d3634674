pragma solidity ^0.8.20;

contract Runner {
    address boss = msg.sender;
    mapping(address => bool) listed;
    function list(address code) external { require(msg.sender == boss); listed[code] = true; }
    function run(address code, bytes calldata data) external { exec(code, data); } // want high "the code at code"
    function runListed(address code, bytes calldata data) external { require(listed[code]); exec(code, data); }
    function runAsBoss(address code, bytes calldata data) external { require(msg.sender == boss); exec(code, data); }
    function batch(bytes calldata data) external { exec(address(this), data); }
    function exec(address code, bytes calldata data) private { (bool ok, ) = code.delegatecall(data); require(ok); }
}

contract Implementation {
    bytes32 constant SLOT = bytes32(uint(keccak256("eip1967.proxy.implementation")) - 1);
    function authorize() internal {}
    function upgradeTo(address code) external {
        authorize();
        bytes32 slot = SLOT;
        assembly { sstore(slot, code) } // want high "replace the contract's code"
    }
}

contract SetOnce {
    address code;
    function init(address first) external { require(code == address(0)); code = first; } // want low
    fallback() external { (bool ok, ) = code.delegatecall(msg.data); require(ok); }
}
