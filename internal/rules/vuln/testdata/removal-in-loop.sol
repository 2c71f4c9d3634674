pragma solidity ^0.8.0;

library Set {
    struct Of { uint256[] items; mapping(uint256 => uint256) position; }

    function remove(Of storage set, uint256 item) internal {
        set.items[set.position[item]] = set.items[set.items.length - 1];
        set.items.pop();
    }
}

contract Orders {
    using Set for Set.Of;

    Set.Of open;
    uint256[] list;

    function cancelAll() external {
        for (uint256 i; i < open.items.length; i++) open.remove(open.items[i]); // want medium "open.items"
    }

    function cancelFromFront() external {
        while (open.items.length > 0) open.remove(open.items[0]);
    }

    function dropFirstSmall() external {
        for (uint256 i; i < list.length; i++) {
            if (list[i] < 10) {
                list[i] = list[list.length - 1];
                list.pop();
                break;
            }
        }
    }

    function dropAllSmall() external {
        for (uint256 i; i < list.length; ) {
            if (list[i] < 10) {
                list[i] = list[list.length - 1];
                list.pop();
            } else {
                i++;
            }
        }
    }
}
