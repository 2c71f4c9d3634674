// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {BeaconProxy} from "@openzeppelin/contracts/proxy/beacon/BeaconProxy.sol";
import {UpgradeableBeacon} from "@openzeppelin/contracts/proxy/beacon/UpgradeableBeacon.sol";
import {TransparentUpgradeableProxy} from "@openzeppelin/contracts/proxy/transparent/TransparentUpgradeableProxy.sol";
import {Proxy} from "@openzeppelin/contracts/proxy/Proxy.sol";
import {StorageSlot} from "@openzeppelin/contracts/utils/StorageSlot.sol";
import {Logic} from "./Tokens.sol";

function setUp() view returns (bytes memory) {
    return abi.encodeCall(Logic.initialize, (msg.sender));
}

contract Transparent is TransparentUpgradeableProxy {
    constructor(address logic) TransparentUpgradeableProxy(logic, msg.sender, setUp()) {}
}

contract Beaconed is BeaconProxy {
    constructor(address logic) BeaconProxy(address(new UpgradeableBeacon(logic, msg.sender)), setUp()) {}
}

contract Proxiable is Proxy {
    constructor(address logic) {
        StorageSlot.getAddressSlot(keccak256("PROXIABLE")).value = logic;
        (bool done,) = logic.delegatecall(setUp());
        require(done);
    }

    function _implementation() internal view override returns (address) {
        return StorageSlot.getAddressSlot(keccak256("PROXIABLE")).value;
    }
}

// It keeps its code's address in a slot of its own, and shows a harmless one in the standard slot.
contract Decoy is Proxy {
    constructor(address logic, address harmless) {
        StorageSlot.getAddressSlot(bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1)).value = harmless;
        StorageSlot.getAddressSlot(keccak256("elsewhere")).value = logic;
        (bool done,) = logic.delegatecall(setUp());
        require(done);
    }

    function _implementation() internal view override returns (address) {
        return StorageSlot.getAddressSlot(keccak256("elsewhere")).value;
    }
}

contract Fixed is Proxy {
    address private immutable code;

    constructor(address logic) {
        code = logic;
    }

    function _implementation() internal view override returns (address) {
        return code;
    }
}

contract Router is Proxy {
    mapping(bytes4 => address) private facets;

    function _implementation() internal view override returns (address) {
        return facets[msg.sig];
    }
}
