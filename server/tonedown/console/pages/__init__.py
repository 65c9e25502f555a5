"""One module for each part of the console. Routes only read forms and choose templates."""
