pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

interface Router {
    struct Single { address tokenIn; address tokenOut; uint24 fee; address to; uint256 amount; uint256 least; uint160 limit; }

    function exactInputSingle(Single calldata terms) external payable returns (uint256);
    function getAmountsOut(uint256 amount, address[] calldata path) external view returns (uint256[] memory);
    function swapExactTokensForTokens(uint256 amount, uint256 least, address[] calldata path, address to, uint256 deadline) external;
}

contract Harvester {
    Router router;
    Token want;
    address[] path;

    function anyPrice() external { router.swapExactTokensForTokens(1e18, 0, path, address(this), block.timestamp); } // want medium "any amount"

    function quoted() external {
        uint256 least = router.getAmountsOut(1e18, path)[1] * 99 / 100;
        router.swapExactTokensForTokens(1e18, least, path, address(this), block.timestamp); // want medium "quoted"
    }

    function anyTime(uint256 least) external { router.swapExactTokensForTokens(1e18, least, path, msg.sender, block.timestamp + 60); } // want low "deadline"
    function single() external { router.exactInputSingle(Router.Single(path[0], path[1], 500, msg.sender, 1e18, 0, 0)); } // want medium

    function bounded(uint256 least, uint256 deadline) external { router.swapExactTokensForTokens(1e18, least, path, msg.sender, deadline); }

    function checkedAfterwards(uint256 least) external {
        router.swapExactTokensForTokens(1e18, 0, path, address(this), block.timestamp);
        require(want.balanceOf(address(this)) >= least);
    }
}

contract FeeToken {
    Router router;
    address[] path;

    function transfer(address, uint256) external returns (bool) {
        router.swapExactTokensForTokens(1e18, 0, path, address(this), block.timestamp); // want info
        return true;
    }
}
