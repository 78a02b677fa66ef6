"""Stage 2: cheap sources propose a few hundred candidate songs for a query. Each task has one retriever."""
