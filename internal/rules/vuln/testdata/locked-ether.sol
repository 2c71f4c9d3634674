pragma solidity ^0.8.0;

contract Sink {
    receive() external payable {} // want low
}

contract Till {
    receive() external payable {}
    function buy() external payable { require(msg.value == 1 ether); } // want medium
}

contract Refuses {
    receive() external payable { revert(); }
    function cheap() external payable {}
}

contract Proxy {
    address logic;
    fallback() external payable { logic.delegatecall(msg.data); }
}

abstract contract Base {
    receive() external payable {}
}
