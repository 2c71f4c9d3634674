pragma solidity ^0.8.24;

contract Plain {
    mapping(address => uint256) credit;

    function deposit() external payable { credit[msg.sender] += msg.value; }

    function late() external {
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}(""); // want high "call late() again while credit"
        require(ok);
        credit[msg.sender] = 0;
    }

    function early() external {
        uint256 amount = credit[msg.sender];
        credit[msg.sender] = 0;
        (bool ok, ) = msg.sender.call{value: amount}("");
        if (!ok) credit[msg.sender] = amount;
    }

    function stipend() external {
        payable(msg.sender).transfer(credit[msg.sender]);
        credit[msg.sender] = 0;
    }

    function littleGas() external {
        (bool ok, ) = msg.sender.call{value: credit[msg.sender], gas: 2300}("");
        require(ok);
        credit[msg.sender] = 0;
    }

    function someGas() external {
        (bool ok, ) = msg.sender.call{value: credit[msg.sender], gas: 30000}(""); // want medium
        require(ok);
        credit[msg.sender] = 0;
    }

    function staticFirst() external {
        require(credit[msg.sender] > 0);
        (bool ok, ) = msg.sender.staticcall("");
        require(ok);
        credit[msg.sender] = 0;
    }

    function peopleOnly() external {
        require(msg.sender == tx.origin);
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(ok);
        credit[msg.sender] = 0;
    }

    function paidThenTold() external {
        payable(msg.sender).transfer(credit[msg.sender]);
        (bool ok, ) = msg.sender.call(""); // want high
        require(ok);
        credit[msg.sender] = 0;
    }
}

// The check is in one function, the call and the write in a helper.
contract Helper {
    mapping(address => uint256) credit;

    function withdraw(uint256 amount) external {
        require(credit[msg.sender] >= amount);
        settle(amount);
    }

    function settle(uint256 amount) private {
        (bool ok, ) = msg.sender.call{value: amount}(""); // want high
        require(ok);
        unchecked { credit[msg.sender] -= amount; }
    }
}

contract EmptyLock {
    mapping(address => uint256) credit;

    modifier nonReentrant() { _; }

    function withdraw() external nonReentrant {
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}(""); // want high
        require(ok);
        credit[msg.sender] = 0;
    }
}

contract LockOfAnyName {
    mapping(address => uint256) credit;
    uint256 phase = 1;

    modifier tidy() { require(phase == 1); phase = 2; _; phase = 1; }

    function move(address to, uint256 amount) external {
        if (phase != 1) revert();
        credit[msg.sender] -= amount;
        credit[to] += amount;
    }

    function withdraw() external tidy {
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(ok);
        credit[msg.sender] = 0;
    }
}

contract TransientLock {
    mapping(address => uint256) credit;

    function withdraw() external {
        assembly {
            if tload(0) { revert(0, 0) }
            tstore(0, 1)
        }
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(ok);
        credit[msg.sender] = 0;
        assembly { tstore(0, 0) }
    }
}

contract CounterLock {
    mapping(address => uint256) credit;
    uint256 entries;

    modifier counted() { uint256 mine = ++entries; _; require(mine == entries); }

    function withdraw() external counted {
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(ok);
        credit[msg.sender] = 0;
    }
}

contract LockNotShared {
    mapping(address => uint256) credit;
    bool transient busy;

    function move(address to, uint256 amount) external {
        credit[msg.sender] -= amount;
        credit[to] += amount;
    }

    function withdraw() external {
        require(!busy);
        busy = true;
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}(""); // want high "call move(), which uses the old value"
        require(ok);
        credit[msg.sender] = 0;
        busy = false;
    }
}

contract LockForEachAccount {
    mapping(address => bool) busy;
    uint256 left = 10;

    function claim() external {
        require(!busy[msg.sender] && left > 0);
        busy[msg.sender] = true;
        (bool ok, ) = msg.sender.call{value: 1 ether}(""); // want high "left"
        require(ok);
        left--;
    }
}

contract Cooldown {
    mapping(address => uint256) last;
    mapping(address => uint256) paid;

    function drip() external {
        require(block.timestamp > last[msg.sender] + 1 days && paid[msg.sender] < 5 ether);
        last[msg.sender] = block.timestamp;
        (bool ok, ) = msg.sender.call{value: 1 ether}("");
        require(ok);
        paid[msg.sender] += 1 ether;
    }
}

contract Retested {
    mapping(bytes32 => uint256) state;

    function schedule(bytes32 id) external { state[id] = 1; }

    function execute(address target) external {
        bytes32 id = keccak256(abi.encode(target));
        require(state[id] == 1);
        (bool ok, ) = target.call("");
        require(ok);
        require(state[id] == 1);
        state[id] = 2;
    }
}

interface Receiver {
    function onReceived(uint256 id) external;
}

contract Collectible {
    mapping(uint256 => address) holder;
    mapping(address => bool) claimed;
    uint256 minted;

    function claim() external {
        require(!claimed[msg.sender]);
        give(++minted); // want medium "claimed"
        claimed[msg.sender] = true;
    }

    // An inner call would ask for the same id, which is taken.
    function next() external {
        give(minted);
        minted++;
    }

    function give(uint256 id) private {
        require(holder[id] == address(0));
        holder[id] = msg.sender;
        Receiver(msg.sender).onReceived(id);
    }
}

contract FlashMint {
    uint256 supply;

    function lend(uint256 amount) external {
        require(supply + amount < 1e30);
        supply += amount;
        Receiver(msg.sender).onReceived(amount);
        supply -= amount;
    }
}

contract OwnersOwn {
    address owner = msg.sender;
    uint256 fees;

    function collect() external {
        require(msg.sender == owner);
        (bool ok, ) = msg.sender.call{value: fees}("");
        require(ok);
        fees = 0;
    }
}

contract Child {
    constructor() payable {}
}

contract OtherWaysOut {
    mapping(address => uint256) credit;

    function deployGiven(bytes memory code) external {
        uint256 amount = credit[msg.sender];
        assembly { pop(create(amount, add(code, 32), mload(code))) } // want "constructor"
        credit[msg.sender] = 0;
    }

    function deployKnown() external {
        new Child{value: credit[msg.sender]}();
        credit[msg.sender] = 0;
    }

    function inAssembly() external {
        uint256 amount = credit[msg.sender];
        assembly { if iszero(call(gas(), caller(), amount, 0, 0, 0, 0)) { revert(0, 0) } } // want high
        credit[msg.sender] = 0;
    }

    function eachInTurn(address[] calldata payees) external {
        for (uint256 i; i < payees.length; i++) {
            (bool ok, ) = payees[i].call{value: credit[payees[i]]}(""); // want high
            require(ok);
            credit[payees[i]] = 0;
        }
    }

    function allThenClear(address[] calldata payees) external {
        for (uint256 i; i < payees.length; i++) {
            (bool ok, ) = payees[i].call{value: credit[payees[i]]}(""); // want high
            require(ok);
        }
        for (uint256 i; i < payees.length; i++) credit[payees[i]] = 0;
    }

    function throughItself() external {
        this.pay(msg.sender, credit[msg.sender]); // want medium
        credit[msg.sender] = 0;
    }

    function pay(address to, uint256 amount) external {
        require(msg.sender == address(this));
        (bool ok, ) = to.call{value: amount}("");
        require(ok);
    }
}

interface Member { function notify(uint256 amount) external; }
interface Members { function isMember(address account) external view returns (bool); }

contract ApprovedCallees {
    address vault;
    Members members;
    mapping(address => uint256) credit;

    function toVault(address to) external {
        require(to == vault);
        Member(to).notify(credit[msg.sender]);
        credit[msg.sender] = 0;
    }

    function toMember(address to) external {
        require(members.isMember(to));
        Member(to).notify(credit[msg.sender]);
        credit[msg.sender] = 0;
    }
}

contract Listings {
    mapping(uint256 => bool) listed;
    bool busy;

    function list(uint256 id) external {
        require(!listed[id]);
        listed[id] = true;
    }

    function close(uint256 lot, uint256 id) external {
        require(!busy && listed[id]);
        busy = true;
        (bool ok, ) = msg.sender.call{value: lot}("");
        require(ok);
        listed[id] = false;
        busy = false;
    }
}

// The fault comes after many harmless calls.
contract ManyCalls {
    mapping(address => uint256) credit;

    function ping() internal { Member(msg.sender).notify(0); }
    function four() internal { ping(); ping(); ping(); ping(); }
    function sixteen() internal { four(); four(); four(); four(); }

    function withdraw() external {
        sixteen(); sixteen(); sixteen(); sixteen();
        (bool ok, ) = msg.sender.call{value: credit[msg.sender]}(""); // want high
        require(ok);
        credit[msg.sender] = 0;
    }
}

// A lock may hold the contract's own address, and be of another kind on each chain.
contract MarkedByAddress {
    mapping(address => uint256) credit;
    modifier locked {
        assembly { if eq(sload(77), address()) { revert(0, 0) } sstore(77, address()) }
        _;
        assembly { sstore(77, codesize()) }
    }
    modifier lockedByChain {
        if (block.chainid == 1) { assembly { if tload(78) { revert(0, 0) } tstore(78, address()) } }
        else { assembly { if eq(sload(78), address()) { revert(0, 0) } sstore(78, address()) } }
        _;
        if (block.chainid == 1) { assembly { tstore(78, 0) } } else { assembly { sstore(78, 78) } }
    }
    mapping(address => uint256) bonus;
    function withdraw() external locked {
        (bool sent, ) = msg.sender.call{value: credit[msg.sender]}("");
        require(sent);
        credit[msg.sender] = 0;
    }
    function collect() external lockedByChain {
        (bool sent, ) = msg.sender.call{value: bonus[msg.sender]}("");
        require(sent);
        bonus[msg.sender] = 0;
    }
}

contract MarkedByMessage {
    mapping(bytes32 => uint8) status;
    function deliver(address to, uint256 nonce) external {
        bytes32 id = keccak256(abi.encode(block.chainid, to, nonce));
        require(status[id] == 0);
        status[id] = 1;
        (bool sent, ) = to.call{value: 1}("");
        status[id] = sent ? 2 : 3;
    }
}
