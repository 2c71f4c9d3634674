package assay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay-scan/assay"
)

func Example() {
	const box = `pragma solidity ^0.8.0;
contract Box {
    function close() external {
        selfdestruct(payable(msg.sender));
    }
}`
	scanner, err := assay.New(assay.Options{Rules: []string{"access_control"}})
	if err != nil {
		log.Fatal(err)
	}
	results, err := scanner.Scan(context.Background(), assay.Content("Box.sol", []byte(box)))
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range results {
		fmt.Println(result.File, result.Status)
		for _, found := range result.Findings {
			fmt.Println(found.Severity, found.Rule, "at line", found.Location.Line)
		}
	}
	// Output:
	// Box.sol ok
	// high open-selfdestruct at line 4
}
