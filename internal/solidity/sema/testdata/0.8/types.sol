// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.37;

import "./recent.sol" as Cycle;

type Price is uint128;

using {plus as +, negate as -, minus as -, below as <, doubled} for Price global;

function plus(Price a, Price b) pure returns (Price) { return Price.wrap(Price.unwrap(a) + Price.unwrap(b)); }
function minus(Price a, Price b) pure returns (Price) { return Price.wrap(Price.unwrap(a) - Price.unwrap(b)); }
function negate(Price a) pure returns (Price) { return Price.wrap(~Price.unwrap(a)); }
function below(Price a, Price b) pure returns (bool) { return Price.unwrap(a) < Price.unwrap(b); }
function doubled(Price a) pure returns (Price) { return a + a; }

uint256 constant WIDTH = 3;
int256 constant BELOW = -2;
uint256 constant BASE = 2 ** 8 + WIDTH;

error Refused(address who, uint256 amount);
event Noted(uint256 indexed amount) anonymous;

enum Side { Buy, Sell }

struct Order {
    Side side;
    Price price;
    address maker;
    uint16[WIDTH] fills;
    mapping(address taker => uint256 amount) taken;
}

library Arithmetic {
    struct Pair { uint8 low; uint256 high; }
    uint256 internal constant SIZE = 5;

    function half(uint256 x) internal pure returns (uint256) { return x / 2; }
    function half(int256 x) internal pure returns (int256) { return x / 2; }
    function sum(Pair memory pair) internal pure returns (uint256) { return pair.low + pair.high; }
    function size(string memory text) internal pure returns (uint256) { return bytes(text).length; }
    function first(uint256[] storage list) internal view returns (uint256) { return list[0]; }
}

interface Oracle {
    function quote(Side side, Arithmetic.Pair[2] calldata pairs) external payable returns (Price, bool);
    function limit() external view returns (uint256);
}
