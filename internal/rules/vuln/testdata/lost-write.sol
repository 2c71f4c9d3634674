pragma solidity ^0.8.20;

contract Cases {
    struct Order { uint price; bool open; }
    mapping(uint => Order) orders;
    function lost(uint id) external {
        Order memory order = orders[id];
        order.open = false; // want medium
        payable(msg.sender).transfer(order.price);
    }
    function close(Order memory order) internal pure { order.open = false; }
    function passedByValue(uint id) external view { close(orders[id]); } // want medium "close() gets a copy"
    function passedInMemory(uint id) external { Order memory order = orders[id]; close(order); orders[id] = order; }
    function writtenBack(uint id) external { Order memory order = orders[id]; order.open = false; orders[id] = order; }
    function scratch(uint id) external { Order memory order = orders[id]; order.price /= 2; payable(msg.sender).transfer(order.price); }
    function pointer(uint id) external { Order storage order = orders[id]; order.open = false; }
    function at(uint id) internal view returns (Order storage) { return orders[id]; }
    function returnedPointer(uint id) external { at(id).open = false; }
}
