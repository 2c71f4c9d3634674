import "./lib/Base.sol";

interface Judge {
    function allows(address from, address to) external view returns (bool);
    function note(address who) external;
}

contract Opaque is Base {
    Judge judge;
    constructor(Judge given) { judge = given; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { require(judge.allows(from, to)); } // want high "no function shows"
}

contract Replaceable is Base {
    Judge public judge;
    function f(Judge given) external inner { judge = given; } // want medium "can replace"
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { judge.note(from); }
}

contract CannotBlock is Base {
    Judge public judge;
    function f(Judge given) external inner { judge = given; }
    function check(address from, address to, uint256 amount) internal override returns (uint256 fee) { try judge.note(from) {} catch {} }
}
