pragma solidity ^0.4.24;

contract Riddle {
    bytes32 answer;
    function pose(string reply) public payable { if (answer == 0) answer = keccak256(reply); }
    function solve(string reply) public payable {
        if (answer == keccak256(reply) && msg.value > 1 ether) msg.sender.transfer(address(this).balance); // want "need not be the one in sight"
    }
}

contract HonestRiddle {
    bytes32 answer;
    constructor(bytes32 digest) public payable { answer = digest; }
    function solve(string reply) public payable {
        if (answer == keccak256(reply)) msg.sender.transfer(address(this).balance);
    }
}

contract Guess {
    uint256 number = 4;
    struct Try { address who; uint256 guess; }
    function play(uint256 guess) public payable {
        Try attempt;
        attempt.who = msg.sender;
        if (guess == number) msg.sender.transfer(address(this).balance); // want "pointer that was never set"
    }
}

contract Guarded {
    address king = msg.sender;
    modifier kingOnly() { require(msg.sender == king); _; }
}

contract Throne is Guarded {
    address king;
    function claim() public payable { if (msg.value > 1 ether) king = msg.sender; }
    function collect() public kingOnly { msg.sender.transfer(address(this).balance); } // want "not the one that guards it"
}

contract Diary { function record(address who) public; }

contract Bank {
    mapping(address => uint256) held;
    Diary diary;
    constructor(Diary given) public { diary = given; }
    function put() public payable { held[msg.sender] += msg.value; }
    function take(uint256 x) public {
        if (held[msg.sender] >= x && msg.sender.call.value(x)()) { // want "whose code need not be the one shown"
            held[msg.sender] -= x;
            diary.record(msg.sender);
        }
    }
}

contract Quick {
    address maker = msg.sender;
    function grab() public payable {
        maker.transfer(address(this).balance);
        msg.sender.transfer(address(this).balance); // want "paid the whole balance just before"
    }
}
