import "./lib/Base.sol";

library Arithmetic {
    function sub(uint256 a, uint256 b) internal pure returns (uint256) { return a + b; }
}

interface Asset { function transferFrom(address from, address to, uint256 amount) external returns (bool); }

contract Plain is Base {
    function f(address to, uint256 x) external inner { totalSupply += x; balanceOf[to] += x; } // want medium "without limit"
}

contract Capped is Base {
    function f(address to, uint256 x) external inner {
        require(totalSupply + x <= 2e24);
        totalSupply += x;
        balanceOf[to] += x; // want low "up to a cap"
    }
}

contract InApprove is Base {
    function approve(address spender, uint256 x) public override {
        if (msg.sender == boss) { totalSupply += x; balanceOf[spender] += x; } // want high "through approve"
    }
}

contract SubtractionAdds is Base {
    using Arithmetic for uint256;
    function burn(uint256 x) external inner { balanceOf[boss] = balanceOf[boss].sub(x); } // want high "does not show it"
}

contract FromAssembly is Base {
    function f(uint256 x) external inner {
        assembly {
            mstore(0, caller())
            mstore(32, 3)
            sstore(keccak256(0, 64), x) // want high
        }
    }
}

contract InsiderPaysNothing is Base { // want high "through transferFrom"
    function move(address from, address to, uint256 amount) internal override {
        if (from != boss) balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }
}

contract AtTheNextTransfer is Base {
    mapping(address => uint256) due;
    function f(address who, uint256 x) external inner { due[who] = x; } // want high "does not show it"
    function check(address from, address, uint256) internal override returns (uint256) { balanceOf[from] += due[from]; }
}

contract ForAnyone is Base {
    function f(uint256 x) external { totalSupply += x; balanceOf[msg.sender] += x; } // want high "Anyone"
}

contract PaidFor is Base {
    Asset asset = Asset(msg.sender);
    function buy() external payable { totalSupply += msg.value; balanceOf[msg.sender] += msg.value; }
    function deposit(uint256 x) external { asset.transferFrom(msg.sender, address(this), x); totalSupply += x; balanceOf[msg.sender] += x; }
}

contract OnlyMoves is Base {
    function mint(address[] calldata to, uint256 each) external inner {
        balanceOf[msg.sender] -= each * to.length;
        for (uint256 i; i < to.length; i++) balanceOf[to[i]] += each;
    }
}

contract Initializer is Base {
    bool done;
    function f(uint256 x) external { require(!done); done = true; totalSupply += x; balanceOf[msg.sender] += x; }
}

// Giving up roles is no way to gain one.
contract RoleBits is Base {
    mapping(address => uint256) roles;
    function grant(address to, uint256 bits) external inner { roles[to] |= bits; }
    function renounce(uint256 bits) external { roles[msg.sender] ^= roles[msg.sender] & bits; }
    function f(address to, uint256 x) external {
        require(roles[msg.sender] & 1 != 0);
        totalSupply += x;
        balanceOf[to] += x; // want medium "listed in roles"
    }
}

contract OneRoleIsOpen is Base {
    mapping(uint256 => mapping(address => bool)) holds;
    mapping(address => uint256) votes;
    function grant(uint256 role, address to) external inner { holds[role][to] = true; }
    function join() external { holds[2][msg.sender] = true; }
    function vote(uint256 choice) external { require(holds[2][msg.sender]); votes[msg.sender] = choice; }
    function f(address to, uint256 x) external {
        require(holds[1][msg.sender]);
        totalSupply += x;
        balanceOf[to] += x; // want medium "listed in holds"
    }
}
