pragma solidity ^0.8.20;

interface IERC20 {
    function transfer(address, uint) external returns (bool);
    function transferFrom(address, address, uint) external returns (bool);
}

contract Token {
    address boss = msg.sender;
    IERC20 backing;
    mapping(address => uint) public balanceOf;
    mapping(address => bool) claimed;
    mapping(address => uint) earned;
    function issue(address to, uint amount) internal { balanceOf[to] += amount; }

    function mint(address to, uint amount) external { issue(to, amount); } // want high "balanceOf"
    function tap() external { issue(msg.sender, 1e18); } // want high
    function FormerName(uint supply) external { balanceOf[msg.sender] = supply; } // want high

    function mintAsBoss(address to, uint amount) external { require(msg.sender == boss); issue(to, amount); earned[to] += amount; }
    function buy() external payable { issue(msg.sender, msg.value); }
    function wrap(uint amount) external { backing.transferFrom(msg.sender, address(this), amount); issue(msg.sender, amount); }
    function airdrop() external { require(!claimed[msg.sender]); claimed[msg.sender] = true; issue(msg.sender, 1e18); }
    function harvest(uint amount) external { earned[msg.sender] -= amount; issue(msg.sender, amount); }
    function give(address to, uint amount) external { balanceOf[msg.sender] -= amount; issue(to, amount); }
}

contract Staking {
    IERC20 token;
    mapping(address => uint) staked;
    mapping(address => uint) votes;
    function credit(address account, uint amount) external { staked[account] += amount; } // want high "staked"
    function stakeAny(IERC20 any, uint amount) external {
        any.transferFrom(msg.sender, address(this), amount);
        staked[msg.sender] += amount; // want high
    }
    function stakeChecked(IERC20 named, uint amount) external {
        require(named == token);
        named.transferFrom(msg.sender, address(this), amount);
        staked[msg.sender] += amount;
    }
    function vote(address account, uint amount) external { votes[account] += amount; }
    function setToken(IERC20 first) external { token = first; }
    function leave(uint amount) external { staked[msg.sender] -= amount; token.transfer(msg.sender, amount); }
}
