pragma solidity ^0.8.20;

contract Layout { address code; }
contract SharedLogic is Layout { uint count; }
contract SharedProxy is Layout {
    constructor() { code = address(new SharedLogic()); }
    fallback() external { (bool ok, ) = code.delegatecall(msg.data); require(ok); }
}

contract Logic { uint count; }
contract KnownProxy {
    address code = address(new Logic()); // want high "count of Logic"
    fallback() external { (bool ok, ) = code.delegatecall(msg.data); require(ok); }
}

contract BlindProxy {
    address code; // want low
    constructor(address first) { code = first; }
    fallback() external { (bool ok, ) = code.delegatecall(msg.data); require(ok); }
}

contract SlotProxy {
    fallback() external {
        assembly { pop(delegatecall(gas(), sload(0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc), 0, 0, 0, 0)) }
    }
}
