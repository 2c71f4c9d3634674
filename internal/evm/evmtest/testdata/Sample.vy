# The powers of Sample.sol, in Vyper.

balanceOf: public(HashMap[address, uint256])
allowance: public(HashMap[address, HashMap[address, uint256]])
totalSupply: public(uint256)
owner: public(address)
paused: bool
fee: uint256
blocked: HashMap[address, bool]


@internal
def move(sender: address, to: address, amount: uint256):
    assert not self.paused or sender == self.owner
    assert not self.blocked[sender] and not self.blocked[to], "blocked"
    taken: uint256 = 0
    if sender != self.owner:
        taken = amount * self.fee // 100
    self.balanceOf[sender] -= amount
    self.balanceOf[to] += amount - taken
    self.balanceOf[self] += taken


@external
def transfer(to: address, amount: uint256) -> bool:
    self.move(msg.sender, to, amount)
    return True


@external
def transferFrom(sender: address, to: address, amount: uint256) -> bool:
    self.allowance[sender][msg.sender] -= amount
    self.move(sender, to, amount)
    return True


@external
def approve(spender: address, amount: uint256) -> bool:
    self.allowance[msg.sender][spender] = amount
    return True


@external
def mint(to: address, amount: uint256):
    assert msg.sender == self.owner
    self.totalSupply += amount
    self.balanceOf[to] += amount


@external
def setPaused(paused: bool):
    assert msg.sender == self.owner
    self.paused = paused


@external
def setFee(fee: uint256):
    assert msg.sender == self.owner
    self.fee = fee


@external
def setBots(bots: DynArray[address, 16]):
    assert msg.sender == self.owner
    for bot: address in bots:
        self.blocked[bot] = True


@external
def kill():
    selfdestruct(msg.sender)
