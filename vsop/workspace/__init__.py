"""All state of a calculator, and the bridge to `hrm`."""
