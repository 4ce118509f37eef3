from termwise_command import main

main()
