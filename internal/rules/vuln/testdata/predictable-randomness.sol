pragma solidity ^0.8.0;

contract Games {
    address oracle = msg.sender;
    address payable[] players;
    mapping(address => uint256) betBlock;
    mapping(uint256 => uint256) rarity;
    uint256 seed;

    function draw() external {
        players[uint256(blockhash(block.number - 1)) % players.length].transfer(1 ether); // want high "a block hash"
    }

    function mint(uint256 id) external {
        rarity[id] = uint256(keccak256(abi.encode(block.timestamp, id))) % 100; // want medium "the time"
    }

    function stir() external { seed = uint256(keccak256(abi.encode(seed, block.prevrandao))); }

    function roll() external {
        if (seed % 6 == 0) payable(msg.sender).transfer(1 ether); // want high "prevrandao"
    }

    function settle() external {
        if (uint256(blockhash(betBlock[msg.sender])) % 2 == 0) payable(msg.sender).transfer(1 ether);
    }

    function fulfil(uint256 id, uint256 random) external {
        require(msg.sender == oracle);
        rarity[id] = uint256(keccak256(abi.encode(random, block.timestamp))) % 100;
    }

    function identifier(uint256 id) external { rarity[id] = uint256(keccak256(abi.encode(block.timestamp, id))); }
    function wrappedClock(uint256 id) external { rarity[id] = block.timestamp % 2 ** 32; }
    function decoration() external view returns (uint256) { return block.prevrandao % 360; }
}
