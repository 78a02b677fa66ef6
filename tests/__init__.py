from bot.ops.threads import keep_to_one_thread

keep_to_one_thread()  # tests run side by side
