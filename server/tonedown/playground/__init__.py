"""The pages that a writer sees, and the browser code that the server hands out."""
