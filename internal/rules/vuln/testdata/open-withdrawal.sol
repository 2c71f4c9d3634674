pragma solidity ^0.8.20;

interface IERC20 {
    function transfer(address, uint) external returns (bool);
    function transferFrom(address, address, uint) external returns (bool);
    function approve(address, uint) external returns (bool);
    function balanceOf(address) external view returns (uint);
}
interface IRoles { function isAdmin(address) external returns (bool); }

contract Treasury {
    address boss = msg.sender;
    IERC20 token;
    IRoles roles;
    bytes32 root;
    uint reserve;
    bool openToAll;
    mapping(address => uint) credit;
    receive() external payable { credit[msg.sender] += msg.value; }
    function configure(IERC20 t, IRoles r, bytes32 h, uint n, bool open) external {
        require(msg.sender == boss);
        (token, roles, root, reserve, openToAll) = (t, r, h, n, open);
    }

    function drain() external { payable(msg.sender).transfer(address(this).balance); } // want high "ether"
    function rescue(IERC20 any, address to, uint amount) external { any.transfer(to, amount); } // want high "tokens"
    function allow(address spender) external { token.approve(spender, type(uint).max); } // want high "approved"

    function forward() external { payable(boss).transfer(address(this).balance); }
    function payOwnCredit(address payable account) external {
        uint owed = credit[account];
        credit[account] = 0;
        account.transfer(owed);
    }
    function redeem(address holder, address to, uint shares) external {
        require(msg.sender == holder || msg.sender == boss);
        credit[holder] -= shares;
        token.transfer(to, shares * 2);
    }
    function buy() external payable { token.transfer(msg.sender, msg.value * 100); }
    function sell(uint amount) external {
        token.transferFrom(msg.sender, address(this), amount);
        payable(msg.sender).transfer(amount / 100);
    }
    function skim(address to) external { token.transfer(to, token.balanceOf(address(this)) - reserve); }
    function lend(address to, uint amount) external {
        uint before = token.balanceOf(address(this));
        token.transfer(to, amount);
        require(token.balanceOf(address(this)) >= before);
    }
    function vouched(uint amount) external { require(roles.isAdmin(msg.sender)); token.transfer(msg.sender, amount); }
    function switchedOff(uint amount) external { require(msg.sender == boss || openToAll); token.transfer(msg.sender, amount); }
    function proved(uint amount, bytes32[] calldata proof) external {
        bytes32 node = keccak256(abi.encode(msg.sender, amount));
        for (uint i; i < proof.length; i++) node = keccak256(abi.encode(node, proof[i]));
        require(node == root);
        token.transfer(msg.sender, amount);
    }
}

// It holds nothing between transactions.
contract Router {
    address constant WRAPPED = address(9);
    receive() external payable { require(msg.sender == WRAPPED); }
    function refund() external payable { payable(msg.sender).transfer(address(this).balance); }
    function sweep(IERC20 token, address to) external { token.transfer(to, token.balanceOf(address(this))); }
}
