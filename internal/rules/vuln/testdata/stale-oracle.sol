pragma solidity ^0.8.0;

interface Feed {
    function latestAnswer() external view returns (int256);
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

contract Prices {
    Feed feed;
    int256 last;

    function note() external { last = feed.latestAnswer(); } // want medium "latestAnswer"

    function show() external view returns (int256 price) {
        (, price, , , ) = feed.latestRoundData(); // want low "updatedAt"
    }

    function fresh() external {
        (, int256 price, , uint256 updatedAt, ) = feed.latestRoundData();
        require(updatedAt + 1 hours > block.timestamp);
        last = price;
    }

    function passedOn() external view returns (int256 price, uint256 updatedAt) {
        (, price, , updatedAt, ) = feed.latestRoundData();
    }
}
