"""The words of a code. A word stands for its index, so this list may never change.

Each pair means the same thing, and a code can be translated word for word.
"""

_PAIRS = """
acorn:жёлудь actor:актёр anchor:якорь angel:ангел apple:яблоко apron:фартук arrow:стрела
autumn:осень badger:барсук balcony:балкон bamboo:бамбук banana:банан barrel:бочка basket:корзина
beard:борода beaver:бобёр bicycle:велосипед birch:берёза blanket:одеяло book:книга
bottle:бутылка bracelet:браслет brick:кирпич bridge:мост broom:метла bubble:пузырь bucket:ведро
butterfly:бабочка button:пуговица cabbage:капуста cactus:кактус camel:верблюд candle:свеча
cannon:пушка captain:капитан carpet:ковёр carrot:морковь castle:замок cave:пещера chair:стул
cheese:сыр cherry:вишня chicken:курица chocolate:шоколад circus:цирк city:город cloud:облако
clover:клевер clown:клоун coconut:кокос coffee:кофе comet:комета compass:компас cookie:печенье
copper:медь coral:коралл crab:краб crocodile:крокодил crown:корона crystal:кристалл
cucumber:огурец curtain:штора dagger:кинжал daisy:ромашка desert:пустыня diamond:алмаз
doctor:доктор dolphin:дельфин donkey:ослик door:дверь dragon:дракон drum:барабан duck:утка
eagle:орёл echo:эхо elbow:локоть elephant:слон emerald:изумруд engine:мотор envelope:конверт
evening:вечер falcon:сокол farmer:фермер feather:перо fence:забор finger:палец flag:флаг
flute:флейта forest:лес fork:вилка fountain:фонтан fox:лиса frog:лягушка garden:сад
garlic:чеснок ghost:призрак giant:великан ginger:имбирь giraffe:жираф glass:стекло
glove:перчатка gold:золото goose:гусь granite:гранит grape:виноград guitar:гитара hammer:молоток
hamster:хомяк harp:арфа hedgehog:ёжик helmet:шлем hero:герой honey:мёд horse:лошадь
hunter:охотник iceberg:айсберг iron:железо island:остров jacket:куртка jungle:джунгли
kangaroo:кенгуру kettle:чайник king:король kitchen:кухня kitten:котёнок ladder:лестница
lake:озеро lantern:фонарь lemon:лимон leopard:леопард lighthouse:маяк lightning:молния lion:лев
lizard:ящерица magnet:магнит mammoth:мамонт mango:манго maple:клён marble:мрамор market:рынок
mask:маска medal:медаль mermaid:русалка milk:молоко mirror:зеркало monkey:обезьяна moon:луна
morning:утро mosquito:комар mountain:гора mouse:мышь museum:музей mushroom:гриб music:музыка
mustard:горчица napkin:салфетка needle:иголка nest:гнездо noodle:лапша ocean:океан
octopus:осьминог olive:оливка onion:лук orange:апельсин ostrich:страус otter:выдра owl:сова
palace:дворец panda:панда paper:бумага parrot:попугай peach:персик peacock:павлин pearl:жемчуг
pencil:карандаш penguin:пингвин pepper:перец piano:пианино pillow:подушка pilot:пилот
pirate:пират planet:планета pocket:карман poet:поэт potato:картошка pumpkin:тыква puppy:щенок
pyramid:пирамида rabbit:кролик raccoon:енот radio:радио rainbow:радуга raisin:изюм
raspberry:малина raven:ворон river:река robot:робот rocket:ракета roof:крыша ruby:рубин
saddle:седло sailor:моряк salad:салат sand:песок sausage:колбаса scarf:шарф school:школа
scissors:ножницы shadow:тень shark:акула shield:щит ship:корабль shovel:лопата silver:серебро
snail:улитка snow:снег soap:мыло sofa:диван sparrow:воробей spider:паук spoon:ложка
squirrel:белка star:звезда statue:статуя stone:камень sugar:сахар suitcase:чемодан summer:лето
swan:лебедь tent:палатка thunder:гром ticket:билет tiger:тигр tomato:помидор torch:факел
tower:башня tractor:трактор train:поезд trumpet:труба tulip:тюльпан turtle:черепаха
umbrella:зонтик valley:долина velvet:бархат village:деревня violin:скрипка volcano:вулкан
waffle:вафля walrus:морж water:вода wheel:колесо window:окно winter:зима wizard:волшебник
wolf:волк zebra:зебра
"""

ENGLISH = tuple(pair.split(":")[0] for pair in _PAIRS.split())
RUSSIAN = tuple(pair.split(":")[1] for pair in _PAIRS.split())
