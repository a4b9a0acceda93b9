// Trains on kdd from its text, and prints the process's peak resident megabytes. signatures.ts runs this.
import { createDataset, parseTable, trainSignatures } from "evo-ids";
import { readData, taskFiles } from "../support/tasks.js";

trainSignatures(createDataset(parseTable(readData(taskFiles.kdd[0]))));
console.log(((process.resourceUsage().maxRSS * 1024) / 1e6).toFixed(0));
