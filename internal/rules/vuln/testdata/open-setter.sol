pragma solidity ^0.8.20;

contract Sale {
    address boss = msg.sender;
    address payable treasury;
    uint cap;
    uint record;
    uint unused;
    bool paused;
    mapping(address => bool) exempt;
    mapping(address => bool) muted;
    mapping(uint => bytes32) notes;
    function resume() external { require(msg.sender == boss); paused = false; }

    function setTreasury(address payable next) external { treasury = next; } // want high "set treasury"
    function setCap(uint next) external { require(next <= 1e24); cap = next; } // want medium "buy() relies on"
    function pause() external { paused = true; } // want medium
    function setExempt(address account) external { exempt[account] = true; } // want medium

    function mute(bool on) external { muted[msg.sender] = on; }
    function beat(uint score) external { require(score > record); record = score; }
    function setUnused(uint next) external { unused = next; }
    function note(uint id, bytes32 text) external { notes[id] = text; }
    function buy(address to) external payable {
        require(!paused && !muted[to] && notes[0] == 0 && record > 0 && (msg.value <= cap || exempt[to]));
        treasury.transfer(msg.value);
    }
}

// It walks down a list of roles, and reverts after the last.
contract Ranked {
    address boss = msg.sender;
    bytes32[] ranks;
    mapping(bytes32 => mapping(address => bool)) holds;
    uint cap;
    function grant(bytes32 rank, address account) external { require(msg.sender == boss); holds[rank][account] = true; ranks.push(rank); }
    function setCap(uint next) external {
        for (uint i; i < ranks.length; i++) {
            if (holds[ranks[i]][msg.sender]) break;
            else if (i == ranks.length - 1) revert();
        }
        cap = next;
    }
    function deposit() external payable { require(msg.value <= cap); }
}

contract Ownerless {
    uint step;
    uint total;
    function setStep(uint next) external { step = next; }
    function advance() external { total += step; }
}

contract Election {
    address owner = msg.sender;
    mapping(uint256 => uint256) votes;
    uint256 leader;

    function count(uint256 option, uint256 weight) external {
        require(msg.sender == owner);
        votes[option] = weight;
    }

    function promote(uint256 option) external {
        require(votes[option] > votes[leader]);
        leader = option;
    }

    function pay() external {
        require(leader == 1);
        payable(owner).transfer(1 ether);
    }
}
