pragma solidity ^0.8.0;

contract Lists {
    address owner = msg.sender;
    address[] members;
    address[] waiting;
    address[] council;
    address[] staff;
    mapping(address => uint256[]) orders;
    mapping(address => uint256) points;

    function join() external { members.push(msg.sender); }
    function wait() external { waiting.push(msg.sender); }
    function stand() external { require(council.length < 12); council.push(msg.sender); }
    function hire(address account) external { require(msg.sender == owner); staff.push(account); }
    function order(uint256 size) external { orders[msg.sender].push(size); }

    function everyone() external {
        for (uint256 i; i < members.length; i++) points[members[i]]++; // want medium "join()"
    }

    function clear() external {
        delete waiting; // want low "Emptying waiting"
    }

    function batch(uint256 from, uint256 count) external {
        for (uint256 i = from; i < from + count && i < waiting.length; i++) points[waiting[i]]++;
    }

    function whileGasLasts() external {
        for (uint256 i; i < waiting.length; i++) {
            if (gasleft() < 50000) break;
            points[waiting[i]]++;
        }
    }

    function capped() external { for (uint256 i; i < council.length; i++) points[council[i]]++; }
    function ownersList() external { for (uint256 i; i < staff.length; i++) points[staff[i]]++; }
    function ownList() external { for (uint256 i; i < orders[msg.sender].length; i++) points[msg.sender] += orders[msg.sender][i]; }

    function viewOnly() external view returns (uint256 sum) {
        for (uint256 i; i < waiting.length; i++) sum += points[waiting[i]];
    }
}

contract Calendar {
    uint256[] marks;
    uint256 sum;

    function catchUp() external {
        for (uint256 day = marks.length; day < block.timestamp / 1 days; day++) marks.push(day);
    }

    function total() external {
        for (uint256 i = 0; i < marks.length; i++) sum += marks[i];
    }
}
