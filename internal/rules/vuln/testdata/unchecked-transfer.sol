pragma solidity ^0.8.0;

interface Token {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

interface Collectible {
    function transferFrom(address from, address to, uint256 id) external;
}

library Ledger {
    function transfer(mapping(address => uint256) storage book, address to, uint256 amount) internal returns (bool) {
        book[to] += amount;
        return true;
    }
}

contract Vault {
    using Ledger for mapping(address => uint256);

    address owner = msg.sender;
    Token reward;
    mapping(address => uint256) credit;

    function deposit(Token token, uint256 amount) external {
        token.transferFrom(msg.sender, address(this), amount); // want medium "as if the caller had paid"
        credit[msg.sender] += amount;
    }

    function claim(uint256 amount) external {
        credit[msg.sender] -= amount;
        reward.transfer(msg.sender, amount); // want low
    }

    function halfChecked(uint256 amount) external {
        (bool ok, ) = address(reward).call(abi.encodeCall(Token.transfer, (msg.sender, amount))); // want low
        require(ok);
    }

    function rescue(Token token) external {
        require(msg.sender == owner);
        token.transfer(owner, token.balanceOf(address(this))); // want info
    }

    function wrapped(uint256 amount) external {
        (bool ok, bytes memory answer) = address(reward).call(abi.encodeCall(Token.transfer, (msg.sender, amount)));
        require(ok && (answer.length == 0 || abi.decode(answer, (bool))));
    }

    function measured(uint256 amount) external {
        uint256 before = reward.balanceOf(address(this));
        reward.transferFrom(msg.sender, address(this), amount);
        credit[msg.sender] += reward.balanceOf(address(this)) - before;
    }

    function noResult(Collectible items, uint256 id) external { items.transferFrom(msg.sender, address(this), id); }
    function librarysOwn(uint256 amount) external { credit.transfer(msg.sender, amount); }
}

contract Base {
    mapping(address => uint256) held;
    constructor(string memory name) {}
    function transfer(address to, uint256 amount) public returns (bool) {
        move(to, amount);
        return true;
    }
    function move(address to, uint256 amount) internal virtual {
        held[msg.sender] -= amount;
        held[to] += amount;
    }
}

contract Plain is Base("Plain") {}

contract Quiet {
    uint256 limit;
    constructor() { limit = 5; }
    function transfer(address, uint256 amount) external returns (bool) {
        if (amount > limit) return false;
        return true;
    }
}

interface Wrapped is Token { function deposit() external payable; }

contract OwnTokens {
    Plain plain;
    Quiet quiet;
    Base any;
    Wrapped wrapped;
    Token fees;
    address treasury;

    function payPlain() external { plain.transfer(msg.sender, 1); }
    function payQuiet() external { quiet.transfer(msg.sender, 1); } // want low
    function payAny() external { any.transfer(msg.sender, 1); } // want low

    function wrap() external payable {
        wrapped.deposit{value: msg.value}();
        wrapped.transfer(msg.sender, msg.value);
    }

    function transfer(address, uint256) external returns (bool) {
        fees.transfer(treasury, fees.balanceOf(address(this))); // want info
        return true;
    }
}

contract PaysWhatItHolds {
    Token asset;
    Token emission;
    mapping(address => uint256) owed;

    function capped() external {
        uint256 amount = owed[msg.sender];
        owed[msg.sender] = 0;
        if (amount <= asset.balanceOf(address(this))) asset.transfer(msg.sender, amount); // want info
    }

    function justMinted(uint256 amount) external {
        owed[msg.sender] -= amount;
        emission.mint(address(this), amount);
        emission.transfer(msg.sender, amount); // want info
    }

    function promised(uint256 amount) external {
        owed[msg.sender] -= amount;
        asset.transfer(msg.sender, amount); // want low
    }
}
