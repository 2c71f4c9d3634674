pragma solidity ^0.4.24;

library Checked {
    function add(uint a, uint b) internal pure returns (uint c) { c = a + b; assert(c >= a); }
    function sub(uint a, uint b) internal pure returns (uint c) { require((c = a - b) <= a); }
    function mul(uint a, uint b) internal pure returns (uint c) { c = a * b; assert(a == 0 || c / a == b); }
}

contract Token {
    using Checked for uint;
    address boss = msg.sender;
    uint supply;
    uint price;
    uint limit;
    mapping(address => uint) balance;
    mapping(address => mapping(address => uint)) allowed;
    modifier onlyBoss() { require(msg.sender == boss); _; }
    function setPrice(uint next) external onlyBoss { price = next; }

    function batch(address[] to, uint each) external {
        uint total = to.length * each; // want high "product overflow"
        balance[msg.sender] = balance[msg.sender].sub(total);
        for (uint i = 0; i < to.length; i++) balance[to[i]] = balance[to[i]].add(each);
    }
    function summed(address[] to, uint[] amounts) external {
        uint total;
        for (uint i = 0; i < to.length; i++) total += amounts[i]; // want high "sum overflow"
        balance[msg.sender] = balance[msg.sender].sub(total);
        for (i = 0; i < to.length; i++) balance[to[i]] = balance[to[i]].add(amounts[i]);
    }
    function checkedOnce(address[] to, uint each) external {
        require(balance[msg.sender] >= each);
        for (uint i = 0; i < to.length; i++) balance[msg.sender] -= each; // want high "underflow"
    }
    function wrongWayRound(address from, uint amount) external {
        if (balance[from] >= amount && allowed[from][msg.sender] <= amount) {
            balance[from] -= amount;
            allowed[from][msg.sender] -= amount; // want high "underflow"
        }
    }
    function increaseAllowance(address spender, uint more) external {
        allowed[msg.sender][spender] += more; // want info
    }
    function mint(address to, uint amount) external onlyBoss {
        balance[to] += amount; // want low "privileged"
        supply += amount;
    }
    function sell(uint amount) external {
        balance[msg.sender] = balance[msg.sender].sub(amount);
        msg.sender.transfer(amount * price); // want low "Whoever sets price"
    }

    function transfer(address to, uint amount) external returns (bool) {
        if (balance[msg.sender] < amount) return false;
        balance[msg.sender] -= amount;
        balance[to] += amount;
        return true;
    }
    function burn(uint amount) external { require(amount <= balance[msg.sender]); balance[msg.sender] -= amount; supply -= amount; }
    function safeMint(address to, uint amount) external onlyBoss { supply = supply.add(amount); balance[to] += amount; }
    function safeInBranch(uint amount) external { if (amount != 7) supply = supply.add(amount.mul(3)); }
    function bounded(uint count) external payable { require(count <= 20 && msg.value == count * 1 ether); balance[msg.sender] += count; }
    function headroom(uint amount) external { require(amount <= uint(-1) - supply); supply += amount; }
    function narrowArgument(uint32 span) external { balance[msg.sender] += uint(span) * 1 days; }
    function inWholeTokens(uint amount) external { balance[msg.sender] = balance[msg.sender].sub(amount * 1e18); }
    function setLimit(uint whole) external onlyBoss { limit = whole * 1e18; }
    function unit(uint8 decimals) external pure returns (uint) { return 10 ** decimals; } // want medium "8 bits"
    function wideUnit(uint8 decimals) external pure returns (uint) { return 10 ** uint(decimals); }
    function fullProduct(uint a, uint b) external {
        uint low = a * b;
        uint high = mulmod(a, b, uint(-1)) - low;
        require(high == 0);
        supply = supply.add(low).add(a);
    }
    function deposit() external payable { balance[msg.sender] += msg.value; }
    function quote(uint amount) external view returns (uint) { return amount * price; }
}
