// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.37;
pragma abicoder v2;

import "./types.sol";
import * as Types from "./types.sol";
import {Arithmetic as Math, Side as Way} from "./types.sol";

using Math for string;

abstract contract Root {
    uint8 internal small;
    event Moved(uint256 amount);
    event Moved(address to);
    modifier guarded(uint256 most) virtual { require(small < most); _; }
    function step(uint256 x) public virtual returns (uint256) { return x; }
    function step(bool) public pure returns (bool) { return true; }
}

contract Left is Root {
    bool internal left;
    function step(uint256 x) public virtual override returns (uint256) { return super.step(x) + 1; }
}

contract Right is Root {
    uint256 private hidden;
    constructor(uint256 seed) { hidden = seed; }
    function step(uint256 x) public virtual override returns (uint256) { return Root.step(x) * 2; }
}

contract Namespaced layout at erc7201("assay.example") {
    uint256 public first;
    bytes4 public second;
}

contract Recent is Left, Right(7) layout at BASE * 2 {
    using Math for uint256;
    using Math for int256;
    using Math for Math.Pair;
    using Math for uint256[];

    uint256 constant A = WIDTH + 1;
    uint256 constant B = A + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + A;
    uint256 constant SEVEN = 7;

    bool transient locked;
    address transient caller;
    uint256 transient depth;
    uint256 immutable born = block.number;
    uint256 at;
    uint64 layout;
    uint64 error;
    uint128 transient;
    Price public price;
    Order order;
    Way way;
    mapping(address owner => mapping(Price => Math.Pair[])) public pairs;
    uint256[] list;
    uint8[33] packed;
    bytes20[B] wide;
    uint256[SEVEN / 2 * 2][2] grid;
    uint256[-BELOW] negated;
    function(uint256) internal returns (uint256) inner;
    function(uint256) external returns (uint256) public outer;
    uint256[2 ** 70] vast;
    string public text = unicode"é" unicode"\x41\u00e9\n\
" unicode'\'';
    bytes blob = hex"00_ff" hex"01";

    receive() external payable {}
    fallback(bytes calldata input) external returns (bytes memory) { return input[4:]; }

    function step(uint256 x) public override(Left, Right) guarded(x) returns (uint256) { return super.step(x); }

    function environment() external view returns (bytes32, uint256, uint64) {
        require(block.basefee > block.prevrandao, Refused({amount: block.chainid, who: msg.sender}));
        return (blobhash(0), block.blobbasefee + erc7201("a"), block.slotnum);
    }

    function operators(uint8 a, uint16 b, int32 c, Price p) external returns (uint256 r) {
        r = 2 ** 3 ** 2 + a ** b ** a + (a << b) + (1 << a) + 2 ** a + 1e3 + 1_000 gwei + .5 ether + 2.5e-1 * 4 + 0xff;
        r = a + b * 300 | a & 1 ^ b >> 1;
        r += a < b == b > a || !locked && a != 0 ? a : b > 1 ? 1 : 70000;
        c = -c ** 2 % -3 + (a > 0 ? -128 : int8(1)) + (-1 << a > 0 ? c : -129);
        r = (a > 0 ? 1 : 256) + (a + 256) + 7 % 4 + (7.5 % 2) * 2;
        (at, , layout) = (r++, --a, 1);
        (r, at) = a > 0 ? (1, 2) : (b, r);
        price = -p + p.doubled() - p < p ? p : price;
        unchecked { r -= r.half() + uint256(int256(c).half()); }
        delete order.fills[list.first()];
        r = [a, b, 3][0] + [[1, 2], [3, 4]][0][1] + text.size() + Math.Pair({high: 1, low: 2}).sum();
        error = uint64(transient) + uint64(type(uint8).max) + uint64(uint8(type(Way).max));
    }

    function calls(Oracle oracle, bytes calldata data, Math.Pair[2] calldata given) external {
        try oracle.quote{value: 1, gas: 2}(Types.Side.Buy, given) returns (Price quoted, bool) {
            price = quoted;
        } catch Error(string memory reason) {
            text = string.concat(reason, type(Left).name);
        } catch Panic(uint256 code) {
            revert Types.Refused(address(this), code);
        } catch (bytes memory raw) {
            blob = bytes.concat(raw, data[:4], data[1:2]);
        }
        (bool ok, bytes memory reply) = payable(caller).call{value: 0}(abi.encodeCall(Oracle.limit, ()));
        (uint256[] memory numbers, Math.Pair memory pair) = abi.decode(reply, (uint256[], Math.Pair));
        numbers = new uint256[](pair.high);
        list.push() = new Right{salt: bytes32(0)}(1).step(2);
        list.push(this.pairs.selector.length);
        list.pop();
        outer = this.outer();
        caller = outer.address;
        emit Moved(caller);
        emit Moved(1);
        emit Types.Noted(uint256(Noted2.selector));
        ok = step(ok) && Refused.selector == type(Oracle).interfaceId && caller.code.length > 0;
        for (uint256 i; i < 2; i++) { if (ok) continue; else break; }
        do { uint256 at = at + 1; at; } while (false);
        while (ok) ok = false;
    }

    event Noted2();

    function lowLevel(uint256[] calldata input) external returns (uint256 result) {
        Order storage pointer = order;
        assembly ("memory-safe") {
            function twice(x) -> y, z { y := add(x, x) if y { leave } z := clz(x) }
            let a, b := twice(input.length)
            a, b := twice(input.offset)
            tstore(depth.slot, add(tload(locked.slot), caller.offset))
            mcopy(0, 32, SEVEN)
            pointer.slot := blobhash(0)
            switch a
            case 0 { result := "a" }
            case 0x1 { result := true }
            default { for { let i := 0 } lt(i, b) { i := add(i, 1) } { if i { continue } break } }
        }
    }
}
