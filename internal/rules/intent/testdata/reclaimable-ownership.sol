import "./lib/Base.sol";

contract Lock is Base {
    address previous;
    function lock() external inner { previous = boss; boss = address(0); }
    function unlock() external { require(msg.sender == previous); boss = previous; } // want medium
}

contract TwoSteps is Base {
    address public nominee;
    function nominate(address who) external inner { nominee = who; }
    function accept() external { require(msg.sender == nominee); boss = nominee; }
}
