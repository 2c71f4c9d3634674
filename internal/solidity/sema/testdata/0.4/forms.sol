pragma solidity ^0.4.11;

library Sets {
    struct Set { mapping(uint => bool) has; uint size; }
    function insert(Set storage set, uint item) internal { set.has[item] = true; set.size++; }
    function transfer(Token token, address to, uint amount, bool) internal { token.transfer(to, amount); }
}

contract Token {
    function transfer(address to, uint amount) returns (bool);
    function value() constant returns (uint);
    function() payable {}
    function buy(uint, bool) payable;
}

contract Owned {
    address public owner;
    bool paused;
    uint8 level;
    modifier onlyOwner { if (msg.sender != owner) throw; _; }
    function Owned(address first) { owner = first; }
}

contract Forms is Owned {
    using Sets for Sets.Set;
    using Sets for Token;

    struct Record { uint amount; address who; }
    enum Stage { Open, Closed }

    uint constant COUNT = 3;
    Stage stage;
    uint64[COUNT * 2] times;
    Sets.Set members;
    Record[] records;
    Token token;
    byte mark;
    uint[2 ** 160] vast;
    uint last;

    event Paid(address indexed to, uint);

    function Forms() Owned(msg.sender) {}
    function() payable { Paid(msg.sender, msg.value); }
    function fallback() {}

    function hoisted() returns (uint) {
        later = 2 ** 3 ** 2 + 1 years + 1. ether;
        for (var i = 0; i < 3; i++) { uint later = i; }
        var (a, b) = pair();
        var (, c) = pair();
        var record = records[i];
        var negative = -128;
        Record dangling;
        dangling.amount = record.amount + a + +later + 2 ** i + uint(negative);
        paused = b && c;
        level = 1;
        stage = Stage.Closed;
        times[0] = uint64(last);
        mark = 0x01;
        return later;
    }

    function pair() constant returns (uint16, bool) { return (1, true); }

    function calls(bytes calldata) onlyOwner {
        members.insert(token.value());
        token.transfer(owner, this.balance);
        token.transfer(owner, 1, true);
        token.buy.value(1).gas(msg.gas)(2, true);
        bool ok = owner.call.value(1)(bytes4(sha3("f()")), calldata) && token.send(1) && owner.callcode();
        if (!ok || block.blockhash(0) == 0) suicide(0x1111111111111111111111111111111111111111);
        assembly {
            let n := sload(last_slot)
        again:
            n := sub(n, 1)
            jumpi(again, n)
            gas
            =: n
        }
    }
}
