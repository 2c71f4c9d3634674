pragma solidity ^0.8.20;

contract Token {
    address boss = msg.sender;
    mapping(address => uint) public balanceOf;
    mapping(address => bool) unlimited;
    mapping(address => mapping(address => uint)) public allowance;
    function approve(address spender, uint amount) external { allowance[msg.sender][spender] = amount; }
    function lift(address account) external { require(msg.sender == boss); unlimited[account] = true; }
    function debit(address from, uint amount) internal { balanceOf[from] -= amount; }

    function burn(address from, uint amount) external { debit(from, amount); } // want high "balanceOf of from"
    function burnWithinLimit(address from, uint amount) external {
        require(amount <= 1e24 || unlimited[from]);
        debit(from, amount); // want high
    }
    function burnBackwards(address from, uint amount) external {
        allowance[msg.sender][from] -= amount;
        debit(from, amount); // want high
    }
    function burnOverdrawn(address from, uint amount) external {
        require(allowance[from][msg.sender] <= amount);
        unchecked { allowance[from][msg.sender] -= amount; }
        debit(from, amount); // want high
    }

    function burnOwn(uint amount) external { debit(msg.sender, amount); }
    function burnAllowed(address from, uint amount) external { allowance[from][msg.sender] -= amount; debit(from, amount); }
    function burnAsBoss(address from, uint amount) external { require(msg.sender == boss); debit(from, amount); }
    function redeemFor(address payable from, uint amount) external { debit(from, amount); from.transfer(amount); }
    function taxed(address to, uint amount) external { debit(msg.sender, amount); balanceOf[to] += amount; debit(to, amount / 100); }
}
