// Usage: node call-verifier.js CONTRACT.sol CALLDATA...
// Compiles a verifier, and calls its verifyProof on a local EVM with each output of `zkey export soliditycalldata`.
// It prints the verdict and the gas of each call. It needs npm's solc and @ethereumjs/evm; OPTIMIZE=1 turns the optimiser on.
const { readFileSync } = require("node:fs");
const { createEVM } = require("@ethereumjs/evm");
const solc = require("solc");

const GAS_LIMIT = 10_000_000n;

function compile(file) {
  const settings = {
    optimizer: { enabled: process.env.OPTIMIZE === "1" },
    evmVersion: "cancun",
    outputSelection: { "*": { "*": ["evm.deployedBytecode.object", "evm.methodIdentifiers"] } },
  };
  const sources = { verifier: { content: readFileSync(file, "utf8") } };
  const output = JSON.parse(solc.compile(JSON.stringify({ language: "Solidity", sources, settings })));
  (output.errors ?? []).forEach((problem) => console.error(problem.formattedMessage));
  return Object.values(output.contracts.verifier)[0].evm;
}

async function main([file, ...calls]) {
  const contract = compile(file);
  const [[signature, selector]] = Object.entries(contract.methodIdentifiers);
  console.log(signature);
  const code = Buffer.from(contract.deployedBytecode.object, "hex");
  for (const call of calls) {
    // All arguments are arrays of a fixed length, so their encoding is their words, one after another.
    const data = Buffer.from(selector + call.match(/(?<=0x)[0-9a-f]{64}/g).join(""), "hex");
    const result = await (await createEVM()).runCode({ code, data, gasLimit: GAS_LIMIT });
    console.log(result.exceptionError?.error ?? result.returnValue.at(-1) === 1, Number(result.executionGasUsed));
  }
}

main(process.argv.slice(2));
