pragma solidity ^0.8.20;

abstract contract Base {
    uint8 version;
    bool starting;
    address boss;
    modifier initializer() {
        require(!starting && version < 1 || address(this).code.length == 0 && version == 1);
        version = 1;
        starting = true;
        _;
        starting = false;
    }
    modifier onlyBoss() { require(msg.sender == boss); _; }
}

contract Destroyable is Base {
    function initialize() external initializer { boss = msg.sender; } // want high
    function close() external onlyBoss { selfdestruct(payable(boss)); }
}

contract DeployedDirectly {
    address boss;
    function initialize() external { require(boss == address(0)); boss = msg.sender; } // want low
    function sweep() external { require(msg.sender == boss); payable(boss).transfer(address(this).balance); }
}

contract BehindProxy is Base {
    function initialize() external initializer { boss = msg.sender; } // want info
    function sweep() external onlyBoss { payable(boss).transfer(address(this).balance); }
}

contract OnlySettings is Base {
    uint fee;
    function initialize() external initializer { boss = msg.sender; } // want info
    function setFee(uint next) external onlyBoss { fee = next; }
}

contract Locked is Base {
    constructor() { version = type(uint8).max; }
    function initialize() external initializer { boss = msg.sender; }
    function close() external onlyBoss { selfdestruct(payable(boss)); }
}

// The upgrade works only through a proxy, so taking the implementation destroys nothing.
contract OnlyThroughProxy is Base {
    address immutable self = address(this);
    function initialize() external initializer { boss = msg.sender; } // want low
    function upgrade(address code) external onlyBoss {
        require(address(this) != self);
        (bool ok, ) = code.delegatecall("");
        require(ok);
    }
}
