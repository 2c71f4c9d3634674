package intent

// example wraps some members in the least that makes a token. Its transfers run the given statements,
// which see from, to and amount, before they move the amount.
func example(members, inTransfer string) string {
	if inTransfer != "" {
		inTransfer = "\n        " + inTransfer
	}
	return `contract Token {
    address public owner = msg.sender;
    uint256 public totalSupply = 1e24;
    mapping(address => uint256) public balanceOf;
    ` + members + `

    modifier onlyOwner() { require(msg.sender == owner); _; }

    function transfer(address to, uint256 amount) external {
        address from = msg.sender;` + inTransfer + `
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }
}`
}

// sharesExample is a token whose balances are shares divided by a rate.
func sharesExample(members, inTransfer string) string {
	return `contract Token {
    uint256 public totalSupply = 1e24;
    uint256 totalShares = 1e60;
    mapping(address => uint256) shares;
    ` + members + `

    function balanceOf(address who) external view returns (uint256) {
        return shares[who] / (totalShares / totalSupply);
    }

    function transfer(address to, uint256 amount) external {
        uint256 moved = amount * (totalShares / totalSupply);
        shares[msg.sender] -= moved;
        ` + inTransfer + `
    }
}`
}
