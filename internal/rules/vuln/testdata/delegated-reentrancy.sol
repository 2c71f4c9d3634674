pragma solidity ^0.8.0;

contract Bank {
    address module;
    mapping(address => uint256) credit;

    function deposit() external payable { credit[msg.sender] += msg.value; }

    function close() external {
        (bool ok, ) = module.delegatecall(abi.encodeWithSignature("close(address)", msg.sender)); // want low "deposit()"
        require(ok);
    }

    fallback() external {
        (bool ok, ) = module.delegatecall(msg.data);
        require(ok);
    }
}
