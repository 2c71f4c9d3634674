pragma solidity >=0.4.22 <0.6.0;

contract Base {
    uint256 value;
    address payable[] public payees;
    function pick(uint8) internal pure returns (uint8) { return 1; }
    function pick(bytes32) internal pure returns (bytes32) { return 0; }
    function owed() public view returns (uint256);
}

contract Forms is Base {
    uint256 value; // a second variable
    uint16 count;

    constructor() public payable {}
    function() external payable {}

    function owed() public view returns (uint256) { return value + Base.value; }

    function scopes(bytes calldata data) external returns (uint256 r) {
        r = count;
        { uint256 count = 1; r += count; }
        r += count + pick(1) + uint256(pick("a")) + payees.push(msg.sender);
        payees.length--;
        (bool ok, bytes memory reply) = payees[0].call.value(1)(data);
        (ok, ) = address((new Forms2).value(1)()).delegatecall(reply);
        assembly { r := add(sload(count_slot), count_offset) }
    }
}

contract Forms2 {
    constructor() public payable {}
}
