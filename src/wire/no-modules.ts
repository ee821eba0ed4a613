export const NO_MODULES = "There are no modules here; use the tools, which are already globals.";
