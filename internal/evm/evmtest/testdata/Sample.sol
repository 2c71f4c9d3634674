// One token for every version of solc. The tests mend the few lines that a version spells otherwise.

interface Other {
    function transfer(address to, uint256 amount) external returns (bool);
    function balanceOf(address holder) external view returns (uint256);
}

contract Sample {
    struct Lock { uint64 until; bool set; uint256 amount; }

    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    uint256 public totalSupply;
    address public owner;
    bool paused;
    uint8 fee;
    mapping(address => bool) blocked;
    mapping(address => Lock) public locks;
    address[] holders;
    string public name;
    Other other;

    event Transfer(address indexed from, address indexed to, uint256 amount);

    modifier onlyOwner() {
        require(msg.sender == owner, "not the owner");
        _;
    }

    function transfer(address to, uint256 amount) public returns (bool) {
        move(msg.sender, to, amount);
        return true;
    }

    function transferFrom(address from, address to, uint256 amount) public returns (bool) {
        allowance[from][msg.sender] = minus(allowance[from][msg.sender], amount);
        move(from, to, amount);
        return true;
    }

    function approve(address spender, uint256 amount) public returns (bool) {
        allowance[msg.sender][spender] = amount;
        return true;
    }

    function move(address from, address to, uint256 amount) internal {
        require(!paused || from == owner);
        require(!blocked[from] && !blocked[to], "blocked");
        uint256 taken = 0;
        if (from != owner) {
            taken = amount * fee / 100;
        }
        balanceOf[from] = minus(balanceOf[from], amount);
        balanceOf[to] += amount - taken;
        balanceOf[address(0xdead)] += taken;
        emit Transfer(from, to, amount - taken);
    }

    function minus(uint256 a, uint256 b) internal pure returns (uint256) {
        require(b <= a, "too much");
        return a - b;
    }

    function mint(address to, uint256 amount) public onlyOwner {
        totalSupply += amount;
        balanceOf[to] += amount;
    }

    function setPaused(bool value) public onlyOwner { paused = value; }

    function setFee(uint8 value) public onlyOwner { fee = value; }

    function setBots(address[] memory bots) public onlyOwner {
        for (uint256 i = 0; i < bots.length; i++) {
            blocked[bots[i]] = true;
        }
    }

    function lock(uint64 until, uint256 amount) public {
        Lock storage own = locks[msg.sender];
        own.until = until;
        own.set = true;
        own.amount = amount;
    }

    function join() public payable { holders.push(msg.sender); }

    function sweep(address to) public onlyOwner { other.transfer(to, other.balanceOf(address(this))); }

    function pay(uint256 amount) public onlyOwner { payable(msg.sender).transfer(amount); }

    function payQuietly(uint256 amount) public onlyOwner { payable(msg.sender).send(amount); }

    function push(address token, uint256 amount) public onlyOwner {
        (bool sent, ) = token.call(abi.encodeWithSelector(0xa9059cbb, msg.sender, amount));
        require(sent, "not sent");
    }

    function kill() public { selfdestruct(payable(msg.sender)); }

    receive() external payable {}
}
