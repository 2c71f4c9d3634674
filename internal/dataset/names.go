package dataset

import "github.com/assay-scan/assay/internal/dataset/collect"

// The files of a data set. Those in capitals are named as in DIVE, or in its manner.
const (
	manifestFile    = "manifest.json"
	sourcesFolder   = collect.SourcesFolder
	encodingFile    = "encoding.json"
	profileFile     = "profile.html"
	inputListing    = "Input.jsonl"
	creationListing = "Creation_Opcode.jsonl"
	runtimeListing  = "Runtime_Opcode.jsonl"
)

// Its tables, each of which is a file in each format.
const (
	contractsTable   = "Contracts"
	droppedTable     = "Dropped"
	codeTable        = "Code-based"
	transactionTable = "Transaction-based"
	preTable         = "PRE_ProcessedData"
	postTable        = "POST_ProcessedData"
	catalogueTable   = "features"
	problemsTable    = "Feature_Notes"
	diveLabelsTable  = "DIVE_Labels"
	votesTable       = "Tool_Results"
	notesTable       = "Label_Notes"
	trainingTable    = "labels"
	preEncodedTable  = "PRE_EncodedData"
	postEncodedTable = "POST_EncodedData"
	splitsTable      = "Splits"
)

var tableNames = []string{
	contractsTable, droppedTable, codeTable, transactionTable, preTable, postTable, catalogueTable, problemsTable,
	diveLabelsTable, votesTable, notesTable, trainingTable, preEncodedTable, postEncodedTable, splitsTable,
}
